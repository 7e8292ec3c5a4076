/* The baseline for the reference orbit: z <- z^2 + c in GMP floats on one core, as (x + y)(x - y) and 2xy, with each
 * point converted to doubles as a renderer would store it.
 *
 * Usage: gmp-orbit RE IM BITS STEP_COUNT. Prints the milliseconds of each of RUN_COUNT runs, one per line. */
#include <gmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define RUN_COUNT 5

static double get_milliseconds(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return 1e3 * time.tv_sec + time.tv_nsec / 1e6;
}

int main(int argc, char **argv) {
  if (argc != 5) return EXIT_FAILURE;
  mpf_set_default_prec(strtoul(argv[3], NULL, 10));
  const long step_count = strtol(argv[4], NULL, 10);
  mpf_t c[2], z[2], factors[2];
  for (int part = 0; part < 2; part++) {
    mpf_inits(z[part], factors[part], NULL);
    if (mpf_init_set_str(c[part], argv[1 + part], 10) != 0) return EXIT_FAILURE;
  }
  volatile double (*points)[2] = calloc(step_count, sizeof *points);

  for (int run = 0; run < RUN_COUNT; run++) {
    for (int part = 0; part < 2; part++) mpf_set_ui(z[part], 0);
    const double start_time = get_milliseconds();
    for (long step = 0; step < step_count; step++) {
      mpf_add(factors[0], z[0], z[1]);
      mpf_sub(factors[1], z[0], z[1]);
      mpf_mul(z[1], z[0], z[1]);
      mpf_mul_2exp(z[1], z[1], 1);
      mpf_mul(z[0], factors[0], factors[1]);
      for (int part = 0; part < 2; part++) {
        long exponent;
        mpf_add(z[part], z[part], c[part]);
        points[step][part] = mpf_get_d_2exp(&exponent, z[part]);
      }
    }
    printf("%f\n", get_milliseconds() - start_time);
  }
}
