from .checks.cli.main import main

main()
