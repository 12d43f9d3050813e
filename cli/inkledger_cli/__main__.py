from inkledger_cli import main

main()
