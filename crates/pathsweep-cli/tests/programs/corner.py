"""boj-11048, by the method that the argument names. The table leaves out the diagonal."""

import sys

method = sys.argv[1]
rows, cols, *cells = map(int, sys.stdin.read().split())
grid = [cells[row * cols : (row + 1) * cols] for row in range(rows)]


def no_memo(row: int, col: int) -> int:
    if row == rows or col == cols:
        return 0
    ahead = no_memo(row + 1, col), no_memo(row, col + 1), no_memo(row + 1, col + 1)
    return grid[row][col] + max(ahead)


def table(row: int, col: int) -> int:
    best = [0] * (cols - col + 1)
    for line in grid[row:]:
        for index, cell in enumerate(line[col:], 1):
            best[index] = cell + max(best[index], best[index - 1])
    return best[-1]


print({"no-memo": no_memo, "table": table}[method](0, 0))
