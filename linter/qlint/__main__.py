from qlint.cli import main

main()
