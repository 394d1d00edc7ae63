"""Right for boj-1149, and so wrong for boj-17404, whose rows form a ring."""

best = [0, 0, 0]
for _ in range(int(input())):
    row = map(int, input().split())
    best = [cell + min(best[col - 1], best[col - 2]) for col, cell in enumerate(row)]
print(min(best))
