/* MPI_Add_error_code in predefined classes and in a class of the program's own.
 * Right: MPI_Error_string gives the text that was added, or "" before any is, and MPI_Error_class
 * gives the class. The library's own errors keep their texts.
 *
 * fix: added-error-string
 * ranks: 1
 * fails by: wrong-result
 * fails on: debian-mpich
 * idle on: mpich-4.3.2
 * also fails on: mpich-3.4.3 mpich-4.1.2 intel-2021.13.1
 * also idle on: abi-mpich-5.0.2
 * also refused on: debian-openmpi
 */
#include "expect.h"

#include <string.h>

static void expect_text(const char *what, int code, const char *wanted)
{
    char text[MPI_MAX_ERROR_STRING];
    int length;
    MPI_Error_string(code, text, &length);
    if (!expect(what, strcmp(text, wanted) == 0, 1))
        printf("  got \"%s\", wanted \"%s\"\n", text, wanted);
    expect("the text's length", length, (long long)strlen(text));
}

int main(int argc, char **argv)
{
    start(&argc, &argv);
    int classes[] = {MPI_ERR_OTHER, MPI_ERR_ARG, MPI_ERR_OTHER, 0}, length;
    char own_text[MPI_MAX_ERROR_STRING], added[32];
    MPI_Error_string(MPI_ERR_ARG, own_text, &length);
    MPI_Add_error_class(&classes[3]);

    for (int i = 0; i < 4; i++) {
        int code, class;
        MPI_Add_error_code(classes[i], &code);
        expect_text("a code with no text yet", code, "");
        snprintf(added, sizeof added, "solver %d diverged", i);
        MPI_Add_error_string(code, added);
        expect_text("the added text", code, added);
        MPI_Error_class(code, &class);
        expect("the class", class, classes[i]);
    }
    expect_text("the library's own text", MPI_ERR_ARG, own_text);
    return finish();
}
