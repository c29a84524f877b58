from graphqa.cli import main

main()
