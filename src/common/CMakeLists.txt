add_library(pool_common OBJECT cpu_quota.cpp element.cpp error.cpp layout.cpp norm.cpp overlap.cpp
            post_ops.cpp problem.cpp system.cpp window.cpp)
target_include_directories(pool_common PUBLIC ${PROJECT_SOURCE_DIR}/src)
