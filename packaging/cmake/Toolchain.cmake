set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

add_compile_options(-Wall -Wextra -Wpedantic)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    # -Wrestrict misfires on std::string in g++ 12. -fpch-preprocess lets ccache see precompiled headers.
    add_compile_options(-Wno-restrict -fpch-preprocess)
endif()
add_compile_definitions(PACELINE_VERSION="${PROJECT_VERSION}")
include_directories(${PROJECT_SOURCE_DIR})

find_program(CCACHE ccache)
if(CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
    set(CMAKE_CXX_COMPILER_LAUNCHER ${CMAKE_COMMAND} -E env CCACHE_SLOPPINESS=pch_defines,time_macros ${CCACHE})
endif()

# Compiling many sources as one is much quicker from cold, and slower after each change.
if(DEFINED ENV{PACELINE_UNITY_BUILD})
    set(CMAKE_UNITY_BUILD ON CACHE BOOL "Compile many sources as one")
    set(CMAKE_UNITY_BUILD_BATCH_SIZE 12 CACHE STRING "How many")
endif()

if(CMAKE_CXX_FLAGS MATCHES "-fsanitize=thread")
    add_library(qt_handovers OBJECT ${PROJECT_SOURCE_DIR}/packaging/sanitize/qt_handovers.cpp)
    target_link_libraries(qt_handovers PRIVATE Qt6::Core)
    link_libraries($<TARGET_OBJECTS:qt_handovers>)
endif()

# Adds every source and header in the given folders to a target.
function(paceline_sources target)
    foreach(folder IN LISTS ARGN)
        file(GLOB files CONFIGURE_DEPENDS ${folder}/*.cpp ${folder}/*.h)
        target_sources(${target} PRIVATE ${files})
    endforeach()
endfunction()
