from probe_sql.cli import main

main()
