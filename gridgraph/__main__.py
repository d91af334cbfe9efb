from gridgraph.cli import main

main(prog_name="gridgraph")
