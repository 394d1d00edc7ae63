// What a careful contestant would submit for boj-11048: one row of scores, and a raw byte reader.
#include <algorithm>
#include <cstdio>
#include <vector>

static char buffer[1 << 16];
static size_t at, filled;

static inline int next_byte() {
    if (at == filled) {
        filled = fread(buffer, 1, sizeof buffer, stdin);
        at = 0;
        if (filled == 0) return EOF;
    }
    return buffer[at++];
}

static inline int next_number() {
    int byte = next_byte(), number = 0;
    while (byte != EOF && byte < '0') byte = next_byte();
    for (; byte >= '0'; byte = next_byte()) number = 10 * number + byte - '0';
    return number;
}

int main() {
    int rows = next_number(), cols = next_number();
    std::vector<int> best(cols + 1);
    for (int row = 0; row < rows; row++)
        for (int col = 1; col <= cols; col++)
            best[col] = std::max(best[col], best[col - 1]) + next_number();
    printf("%d\n", best[cols]);
}
