from clawc.cli.main import main

main()
