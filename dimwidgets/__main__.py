from dimwidgets.cli import main

main()
