/* The longer path by which programs include this header. */
#include "../../dnnl_threadpool_iface.hpp"
