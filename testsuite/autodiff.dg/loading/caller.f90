! Fortran that is compiled with the plugin loaded, and calls a derivative made from C.

program caller
  use iso_c_binding, only: c_double
  implicit none

  interface
    real(c_double) function cube_adjoint(x, dx, seed) bind(c)
      import :: c_double
      real(c_double), value :: x, seed
      real(c_double) :: dx
    end function
  end interface

  real(c_double) :: result, slope = 0

  result = cube_adjoint(2d0, slope, 1d0)
  if (result /= 8 .or. slope /= 12) error stop
end program
