#pragma once

#include "core/engine/common/workload.h"

namespace paceline {

/// Keeps a copy of a model's buffers from before a step, so that a failed step can be undone. A forward pass changes
/// batch-norm statistics even if its step is then interrupted, and a bad batch leaves them NaN.
class BufferBackup {
public:
    explicit BufferBackup(const Workload& workload);

    /// Copies the buffers. Call it before each step. Only the first two calls wait for the device.
    ///
    /// `keepOldCopy` is a scalar on the device, such as Optimizer::halted(). While it isn't 0, the copy stays as it
    /// is. So the copy remains that of the last good step, however far the host has run ahead of the device.
    void save(const Tensor& keepOldCopy);
    /// Writes the copy back into the buffers. It does nothing if their total size has changed since save().
    void restore() const;

private:
    void findConstantBuffers(const NamedTensors& buffers);
    [[nodiscard]] bool needsCopy(const std::string& name, const Tensor& buffer) const {
        return !constantChecksums_.contains(name) && buffer.numel() > 0;
    }

    const Workload& workload_;
    bool hasBuffers_;
    int64_t saveCount_ = 0;
    /// The checksums of large buffers that the first step left unchanged, such as attention masks. They aren't copied.
    std::map<std::string, std::string> constantChecksums_;
    Tensor copy_; ///< The bytes of all other buffers, one buffer after the other.
};

} // namespace paceline
