! OpenCoarrays turns co_sum with a result image into an in-place MPI_Reduce to that image.
program co_sum_to_image_2
    implicit none
    real(8) :: x(1000)
    x = this_image()
    call co_sum(x, result_image=2)
    if (this_image() == 2) print '(a, f3.1)', 'sum = ', x(1000)
end program
