#include "wrapping/cli/CommandLine.h"

int
main(int argc, char ** argv)
{
  return cudafilters::cli::Main(argc, argv);
}
