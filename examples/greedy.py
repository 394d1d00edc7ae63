"""A wrong solution to boj-11048: it always steps to the larger neighbour."""

rows, cols = map(int, input().split())
grid = [list(map(int, input().split())) for _ in range(rows)]
row, col, total = 0, 0, grid[0][0]
while (row, col) != (rows - 1, cols - 1):
    if col == cols - 1 or (row < rows - 1 and grid[row + 1][col] > grid[row][col + 1]):
        row += 1
    else:
        col += 1
    total += grid[row][col]
print(total)
