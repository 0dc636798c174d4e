#include "tests/gpu/fake/memory.h"

#include <ATen/ATen.h>
#include <c10/core/CPUAllocator.h>

#include <cstring>
#include <map>
#include <set>
#include <sys/mman.h>

namespace fake_gpu {
namespace {

constexpr size_t addressSpaceBytes = size_t{16} << 30U;
constexpr int64_t defaultTotalBytes = int64_t{8} << 30U;
constexpr size_t blockAlignment = 512;
constexpr int poison = 0xff;

char* reserve(int protection) {
    void* start = mmap(nullptr, addressSpaceBytes, protection, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    TORCH_CHECK(start != MAP_FAILED, "The fake GPU cannot reserve its addresses");
    return static_cast<char*>(start);
}

struct Block {
    size_t offset = 0;
    size_t bytes = 0;
    Queue* owner = nullptr;
    std::set<Queue*> recorded = {};
};

struct Memory {
    char* deviceStart = reserve(PROT_NONE);
    char* hostStart = reserve(PROT_READ | PROT_WRITE);
    std::mutex mutex;
    size_t usedAddresses = 0;
    int64_t allocated = 0;
    int64_t peak = 0;
    std::map<std::pair<Queue*, size_t>, std::vector<size_t>> freeOffsets; ///< By stream and size.
    std::map<const char*, std::pair<size_t, std::weak_ptr<void>>> pinned; ///< Each block's size and owner.
};

/// It is never destroyed, because the streams' threads use it until the process ends.
Memory& memory() {
    static auto* instance = new Memory();
    return *instance;
}

void returnToPool(Block* released) {
    const std::unique_ptr<Block> block(released);
    const uint64_t poisoned = block->owner->push(
        [start = memory().hostStart + block->offset, bytes = block->bytes] { std::memset(start, poison, bytes); });
    if (block->owner != &currentQueue() && block->recorded.empty()) {
        block->owner->poll(poisoned); // The owner has no reason to wait for this stream's kernels, so it runs ahead.
    }
    const std::lock_guard lock(memory().mutex);
    memory().freeOffsets[{block->owner, block->bytes}].push_back(block->offset);
}

void freeBlock(void* context) {
    // The block goes back to its pool when the last of the recorded streams lets go of it.
    const std::shared_ptr<Block> block(static_cast<Block*>(context), returnToPool);
    for (Queue* queue : block->recorded) {
        queue->push([block] {});
    }
    const std::lock_guard lock(memory().mutex);
    memory().allocated -= static_cast<int64_t>(block->bytes);
}

class DeviceAllocator : public c10::Allocator {
public:
    c10::DataPtr allocate(size_t wantedBytes) override {
        if (wantedBytes == 0) {
            return {nullptr, device};
        }
        const size_t bytes = (wantedBytes + blockAlignment - 1) / blockAlignment * blockAlignment;
        auto block = std::make_unique<Block>(Block{.bytes = bytes, .owner = &currentQueue()});
        Memory& all = memory();
        const std::lock_guard lock(all.mutex);
        const int64_t allocated = all.allocated + static_cast<int64_t>(bytes);
        TORCH_CHECK_WITH(OutOfMemoryError, allocated <= totalBytes(), "CUDA out of memory. Tried to allocate ", bytes,
                         " bytes. GPU 0 has a total capacity of ", totalBytes(), " bytes.");
        std::vector<size_t>& pool = all.freeOffsets[{block->owner, bytes}];
        if (pool.empty()) {
            TORCH_CHECK(all.usedAddresses + bytes <= addressSpaceBytes, "The fake GPU has no more addresses");
            std::memset(all.hostStart + all.usedAddresses, poison, bytes);
            pool.push_back(all.usedAddresses);
            all.usedAddresses += bytes;
        }
        block->offset = pool.back();
        pool.pop_back();
        all.allocated = allocated;
        all.peak = std::max(all.peak, allocated);
        char* address = all.deviceStart + block->offset;
        return {address, block.release(), freeBlock, device};
    }

    void copy_data(void* to, const void* from, size_t bytes) const override {
        const ptrdiff_t toHost = memory().hostStart - memory().deviceStart;
        currentQueue().launch(
            [=] { std::memcpy(static_cast<char*>(to) + toHost, static_cast<const char*>(from) + toHost, bytes); });
    }
};

class PinnedAllocator : public c10::Allocator {
public:
    c10::DataPtr allocate(size_t bytes) override {
        const auto block = std::make_shared<c10::DataPtr>(c10::GetCPUAllocator()->allocate(bytes + 1));
        auto* start = static_cast<char*>(block->get());
        std::memset(start, poison, bytes);
        const std::lock_guard lock(memory().mutex);
        std::erase_if(memory().pinned, [](const auto& entry) { return entry.second.second.expired(); });
        memory().pinned[start] = {bytes, block};
        const auto release = [](void* context) { delete static_cast<std::shared_ptr<void>*>(context); };
        return {start, new std::shared_ptr<void>(block), release, at::kCPU};
    }

    void copy_data(void* to, const void* from, size_t bytes) const override { std::memcpy(to, from, bytes); }
};

} // namespace

c10::Allocator* deviceAllocator() {
    static DeviceAllocator allocator;
    return &allocator;
}

c10::Allocator* pinnedAllocator() {
    static PinnedAllocator allocator;
    return &allocator;
}

at::Tensor hostView(const at::Tensor& tensor) {
    const at::TensorOptions options(tensor.scalar_type());
    if (tensor.numel() == 0) {
        return at::empty_strided(tensor.sizes(), tensor.strides(), options);
    }
    auto* address = const_cast<char*>(static_cast<const char*>(tensor.const_data_ptr()));
    if (!tensor.is_cpu()) {
        address = memory().hostStart + (address - memory().deviceStart);
    }
    at::Tensor view = at::from_blob(address, tensor.sizes(), tensor.strides(), options);
    view._set_conj(tensor.is_conj());
    view._set_neg(tensor.is_neg());
    return view;
}

void recordStream(const c10::DataPtr& block, const c10::Stream& stream) {
    auto* own = block.cast_context<Block>(freeBlock);
    if (own != nullptr && own->owner != &queueOf(stream) && !isSkipped("record_stream")) {
        const std::lock_guard lock(memory().mutex);
        own->recorded.insert(&queueOf(stream));
    }
}

std::shared_ptr<void> pinnedOwner(const void* address) {
    const std::lock_guard lock(memory().mutex);
    const auto* byte = static_cast<const char*>(address);
    const auto after = memory().pinned.upper_bound(byte);
    if (after == memory().pinned.begin()) {
        return nullptr;
    }
    const auto& [start, block] = *std::prev(after);
    return byte <= start + block.first ? block.second.lock() : nullptr;
}

int64_t totalBytes() {
    const char* bytes = std::getenv("FAKE_GPU_BYTES");
    return bytes == nullptr ? defaultTotalBytes : std::stoll(bytes);
}

int64_t allocatedBytes() {
    const std::lock_guard lock(memory().mutex);
    return memory().allocated;
}

int64_t peakBytes() {
    const std::lock_guard lock(memory().mutex);
    return memory().peak;
}

void resetPeak() {
    const std::lock_guard lock(memory().mutex);
    memory().peak = memory().allocated;
}

} // namespace fake_gpu
