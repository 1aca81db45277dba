# Each ctest test is one run of DejaGnu, with its summary and log in results/NAME.

add_subdirectory(driver)

function(add_dejagnu_test name)
  add_test(NAME ${name}
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run-dejagnu ${CMAKE_CURRENT_BINARY_DIR}/results/${name}
                   GCC=${CMAKE_C_COMPILER} PLUGIN=${PROJECT_BINARY_DIR}/libautodiff.so ${ARGN})
endfunction()

# More shards than cores, so that no core idles long at the end.
set(shards 8)
foreach(shard RANGE 1 ${shards})
  add_dejagnu_test(dg-${shard} SHARD=${shard}/${shards} dg.exp)
endforeach()

add_dejagnu_test(bench bench.exp)
add_dejagnu_test(ir IRTOOL=$<TARGET_FILE:irtool> ir.exp)
