/* boj-2096, rightly or with the bug that the argument names. */
#include <stdio.h>
#include <string.h>

static int table[100001][2][3], cells[100001][3];

static int max(int a, int b) { return a > b ? a : b; }

int main(int argc, char **argv) {
    const char *bug = argc > 1 ? argv[1] : "";
    int rows, kept = !strcmp(bug, "whole-table") ? 100001 : !strcmp(bug, "in-place") ? 1 : 2;
    if (scanf("%d", &rows) != 1) return 1;
    for (int row = 1; row <= rows; row++) {
        int *cell = cells[row % kept];
        if (scanf("%d %d %d", cell, cell + 1, cell + 2) != 3) return 1;
        /* The least sum is minus the greatest sum of the negated cells. */
        for (int goal = 0, sign = 1; goal < 2; goal++, sign = -1) {
            int *above = table[(row - 1) % kept][goal], *best = table[row % kept][goal];
            best[0] = sign * cell[0] + max(above[0], above[1]);
            best[1] = sign * cell[1] + max(above[0], max(above[1], above[2]));
            best[2] = sign * cell[2] + max(above[1], above[2]);
        }
    }
    if (rows == 1 && !strcmp(bug, "one-row")) rows = 0;
    int *high = table[rows % kept][0], *low = table[rows % kept][1];
    printf("%d %d\n", max(high[0], max(high[1], high[2])), -max(low[0], max(low[1], low[2])));
    return 0;
}
