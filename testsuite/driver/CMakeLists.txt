# Runs passes on IR text, with no compiler.

add_executable(irtool irtool.c damage.c emit.c)
set_target_properties(irtool PROPERTIES C_STANDARD 17)
target_include_directories(irtool PRIVATE ${PROJECT_SOURCE_DIR}/passes)
target_compile_options(irtool PRIVATE -Wall -Wextra -Wshadow)
target_link_libraries(irtool PRIVATE passes)
