# Compares the derivative of each function of the math library with the oracle.

add_executable(rules check.c points.c slopes.c subjects.c)
target_link_libraries(rules PRIVATE oracle)
