"""`qlint graph`: queue trees and gangs, with what hangs from them."""
