#include "controller/cli/cli.h"

int main(int argc, char **argv)
{
    return truce_main(argc, argv);
}
