#pragma once

#include "core/engine/common/workload.h"

namespace paceline {

/// Keeps a model's buffers as they were before a step. A forward pass changes batch statistics even if its step then
/// breaks off, and a bad batch leaves them NaN.
class BufferBackup {
public:
    explicit BufferBackup(const Workload& workload);

    /// Call it before each step. Once `frozen`, a number on the device, is not 0, the copy stays as it is. Only the
    /// first two calls wait for the device.
    void take(const Tensor& frozen);
    void restore() const;

private:
    void findConstants(const NamedTensors& buffers);

    const Workload& workload_;
    bool hasBuffers_;
    int64_t calls_ = 0;
    /// Large buffers that the first step left alone, such as attention masks, with their checksums. They aren't copied.
    std::map<std::string, std::string> constants_;
    Tensor copy_; ///< The bytes of all other buffers.
};

} // namespace paceline
