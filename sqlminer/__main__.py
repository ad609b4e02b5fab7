from sqlminer.cli import main

main()
