// bot.c
// A Go Fish bot that plays as Sharp does. Change `worth` to make it your own.
// Build it with: cc -O2 -o bot bot.c
#define _POSIX_C_SOURCE 200809L
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { RANKS = 13, MOST = 6 * RANKS };

struct view {
  int hand[RANKS];
  int knowledge[MOST];  // by seat and then rank: 1 holds, 0 unknown, -1 lacks
  int asks[2 * MOST];   // target, rank, target, rank ...
  int ask_count;
};

// Score one ask. The best is made, and the harness breaks ties.
static double worth(const struct view *view, int target, int rank) {
  return view->knowledge[target * RANKS + rank];
}

// Read the whole numbers in the list under a key, however it nests, and return how many they are.
// For more than such lists, use a JSON library.
static int read_list(const char *line, const char *key, int *numbers) {
  char *at = strchr(strstr(line, key), '[');
  int count = 0;
  int depth = 0;
  do {
    if (*at == '-' || isdigit(*at)) {
      numbers[count++] = strtol(at, &at, 10);
    } else {
      depth += (*at == '[') - (*at == ']');
      at++;
    }
  } while (depth > 0);
  return count;
}

static void answer(const struct view *view) {
  double worths[MOST];
  double best = 0;
  for (int n = 0; n < view->ask_count; n++) {
    worths[n] = worth(view, view->asks[2 * n], view->asks[2 * n + 1]);
    if (n == 0 || worths[n] > best) best = worths[n];
  }
  char before = '[';
  for (int n = 0; n < view->ask_count; n++) {
    if (worths[n] == best) {
      printf("%c[%d,%d]", before, view->asks[2 * n], view->asks[2 * n + 1]);
      before = ',';
    }
  }
  puts("]");
  fflush(stdout);  // Without this, the answer waits in a buffer.
}

int main(void) {
  char *line = NULL;
  size_t size = 0;
  while (getline(&line, &size, stdin) > 0) {
    struct view view;
    read_list(line, "\"hand\"", view.hand);
    read_list(line, "\"knowledge\"", view.knowledge);
    view.ask_count = read_list(line, "\"asks\"", view.asks) / 2;
    answer(&view);
  }
  free(line);
  return 0;
}
