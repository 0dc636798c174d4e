set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

add_compile_options(-Wall -Wextra -Wpedantic)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    # -Wrestrict misfires on std::string in g++ 12.
    add_compile_options(-Wno-restrict)
endif()
add_compile_definitions(PACELINE_VERSION="${PROJECT_VERSION}")
include_directories(${PROJECT_SOURCE_DIR})

find_program(CCACHE ccache)
if(CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
    set(CMAKE_CXX_COMPILER_LAUNCHER ${CCACHE})
endif()

# Most of a compiler's time goes to Qt's headers, so the sources of several folders are compiled as one unit.
option(CMAKE_UNITY_BUILD "Compile many sources as one" ON)

if(CMAKE_CXX_FLAGS MATCHES "-fsanitize=thread")
    add_library(qt_handovers OBJECT ${PROJECT_SOURCE_DIR}/packaging/sanitize/qt_handovers.cpp)
    target_link_libraries(qt_handovers PRIVATE Qt6::Core)
    link_libraries($<TARGET_OBJECTS:qt_handovers>)
endif()

# paceline_unit(TARGET NAME [LIGHT] FOLDER...) adds every source and header in the folders to a target, as one unit.
# A LIGHT unit has no inner loops. A release build gives it -O1, which compiles a third faster.
function(paceline_unit target name)
    cmake_parse_arguments(PARSE_ARGV 2 unit LIGHT "" "")
    foreach(folder IN LISTS unit_UNPARSED_ARGUMENTS)
        file(GLOB files CONFIGURE_DEPENDS ${folder}/*.cpp ${folder}/*.h)
        target_sources(${target} PRIVATE ${files})
        set_source_files_properties(${files} PROPERTIES UNITY_GROUP ${name})
    endforeach()
    set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
    if(unit_LIGHT)
        paceline_optimise_lightly(${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${target}.dir/Unity/unity_${name}_cxx.cxx)
    endif()
endfunction()

function(paceline_optimise_lightly)
    set_source_files_properties(${ARGN} PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O1>)
endfunction()
