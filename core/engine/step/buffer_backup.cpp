#include "core/engine/step/buffer_backup.h"

#include "core/engine/common/tensor_helpers.h"

#include <numeric>

namespace paceline {
namespace {

constexpr size_t largeBufferBytes = 256 << 10;

} // namespace

BufferBackup::BufferBackup(const Workload& workload) : workload_(workload), hasBuffers_(!workload.buffers().empty()) {}

/// Before the first step, this takes all large buffers for constant. Before the second, it drops those that have
/// changed.
void BufferBackup::findConstantBuffers(const NamedTensors& buffers) {
    for (const auto& [name, buffer] : buffers) {
        if (saveCount_ == 0 && buffer.nbytes() >= largeBufferBytes) {
            constantChecksums_[name] = checksumOf({{name, buffer}});
        } else if (constantChecksums_.contains(name) && constantChecksums_[name] != checksumOf({{name, buffer}})) {
            constantChecksums_.erase(name);
        }
    }
}

void BufferBackup::save(const Tensor& keepOldCopy) {
    if (!hasBuffers_) {
        return;
    }
    const NamedTensors buffers = workload_.buffers();
    if (saveCount_ < 2) {
        findConstantBuffers(buffers);
    }
    ++saveCount_;
    std::vector<Tensor> bytesByBuffer;
    for (const auto& [name, buffer] : buffers) {
        if (needsCopy(name, buffer)) {
            bytesByBuffer.push_back(buffer.to(keepOldCopy.device()).contiguous().view({-1}).view(at::kByte));
        }
    }
    if (bytesByBuffer.empty()) {
        return;
    }
    const Tensor bytes = at::cat(bytesByBuffer);
    if (copy_.defined() && copy_.numel() == bytes.numel()) {
        copy_ = at::where(keepOldCopy != 0, copy_, bytes);
    } else {
        copy_ = bytes;
    }
}

void BufferBackup::restore() const {
    if (!copy_.defined()) {
        return;
    }
    std::vector<Tensor> buffers;
    std::vector<int64_t> byteCounts;
    for (const auto& [name, buffer] : workload_.buffers()) {
        if (needsCopy(name, buffer)) {
            buffers.push_back(buffer);
            byteCounts.push_back(static_cast<int64_t>(buffer.nbytes()));
        }
    }
    if (std::accumulate(byteCounts.begin(), byteCounts.end(), int64_t{0}) != copy_.numel()) {
        return; // The step has given a buffer another size.
    }
    const std::vector<Tensor> bytesByBuffer = copy_.split_with_sizes(byteCounts);
    for (size_t index = 0; index < buffers.size(); ++index) {
        const Tensor& buffer = buffers[index];
        // The clone aligns the bytes for the buffer's type.
        buffer.copy_(bytesByBuffer[index].clone().view(buffer.scalar_type()).view(buffer.sizes()));
    }
}

} // namespace paceline
