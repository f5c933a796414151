from eternity2 import Search, generate

puzzle = generate(7, 7, colors=7, seed=4).puzzle

search = Search(puzzle, "row-major")
search.run(count=True)
print(search.nodes, "nodes")
print(f"{search.seconds:.3f} s")
