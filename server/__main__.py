from server.run.cli import main

main()
