set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

add_compile_options(-Wall -Wextra -Wpedantic)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    # In g++ 12 these two misfire within the standard library.
    add_compile_options(-Wno-restrict -Wno-maybe-uninitialized)
    # The compiler then hardly collects its garbage, which saves a tenth of its time for a quarter more memory.
    add_compile_options(--param=ggc-min-heapsize=1000000)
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

# paceline_unit(TARGET NAME LEVEL FOLDER...) adds every source and header below the folders to a target, as one unit.
# A release build optimises the unit at LEVEL: -O2 where it runs for every point or pixel, -O1 where it has other
# loops, and -Og for the rest. -Og compiles twice as fast as -O2.
function(paceline_unit target name level)
    foreach(folder IN LISTS ARGN)
        file(GLOB_RECURSE files CONFIGURE_DEPENDS ${folder}/*.cpp ${folder}/*.h)
        target_sources(${target} PRIVATE ${files})
        set_source_files_properties(${files} PROPERTIES UNITY_GROUP ${name})
    endforeach()
    set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
    set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${target}.dir/Unity/unity_${name}_cxx.cxx
        PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:${level}>)
endfunction()

# The same for folders with QObjects. Unlike AUTOMOC it gives moc no include path, so moc doesn't read Qt's headers
# for each of ours, and it compiles moc's output within the unit.
function(paceline_qobject_unit target name level)
    paceline_unit(${ARGV})
    foreach(folder IN LISTS ARGN)
        file(GLOB_RECURSE headers CONFIGURE_DEPENDS ${folder}/*.h)
        file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/moc/${folder})
        foreach(header IN LISTS headers)
            cmake_path(GET header STEM stem)
            set(made ${CMAKE_CURRENT_BINARY_DIR}/moc/${folder}/${stem}.cpp)
            add_custom_command(OUTPUT ${made} COMMAND Qt6::moc --no-notes ${header} -o ${made} DEPENDS ${header} VERBATIM)
            target_sources(${target} PRIVATE ${made})
            set_source_files_properties(${made} PROPERTIES UNITY_GROUP ${name})
        endforeach()
    endforeach()
endfunction()
