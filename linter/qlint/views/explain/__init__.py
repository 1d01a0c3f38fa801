"""`qlint explain`: why one object has its verdict."""
