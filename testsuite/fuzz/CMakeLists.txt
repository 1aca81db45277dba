# Compares the derivatives of random programs with the oracle.

add_executable(judge judge.c point.c reference.c subject.c)
target_link_libraries(judge PRIVATE oracle)
