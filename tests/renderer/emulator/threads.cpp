// A kernel's threads, as fibers that take turns at its barriers.
#include "tests/renderer/emulator/rules.hpp"

#include <boost/context/fiber.hpp>
#include <cuda_runtime.h>

#include <array>
#include <numeric>
#include <random>
#include <vector>

dim3 threadIdx, blockIdx, blockDim; // NOLINT(bugprone-throwing-static-initialization): plain numbers

namespace emulator {
namespace {

using boost::context::fiber;
constexpr unsigned warp_size = 32;
constexpr unsigned max_threads = 256;

enum class state { ready, at_warp_barrier, at_block_barrier, finished };

struct thread {
    fiber context; // its own while it waits; the scheduler's while it runs
    state now = state::finished;
    uint32_t brought = 0;
};

class block_runner {
  public:
    block_runner() { // NOLINT(bugprone-random-generator-seed): a failure must repeat
        for (thread &one : threads)
            one.context = fiber([this, &one](fiber &&scheduler) {
                one.context = std::move(scheduler);
                while (kernel) (*kernel)(), wait(state::finished, 0);
                return std::move(one.context);
            });
    }

    ~block_runner() {
        kernel = nullptr;
        for (thread &one : threads) resume(one);
    }

    void run_grid(dim3 grid, unsigned size, const std::function<void()> &body) {
        require(std::min({grid.x, grid.y, grid.z}) > 0 && std::max(grid.y, grid.z) < 65536,
                "a launch has an impossible grid");
        require(size % warp_size == 0 && size <= max_threads, "a launch has an odd block size");
        kernel = &body, blockDim = size;
        const std::vector<unsigned> warps = shuffled(size / warp_size), lanes = shuffled(warp_size);
        for (const unsigned block : shuffled(grid.x * grid.y * grid.z)) {
            blockIdx = {block % grid.x, block / grid.x % grid.y, block / grid.x / grid.y};
            run_block(warps, lanes);
        }
    }

    void wait(state at, uint32_t value) {
        thread &self = threads[threadIdx.x];
        self.now = at, self.brought = value;
        self.context = std::move(self.context).resume();
    }

    std::array<uint32_t, warp_size> exchanged{};
    uint32_t block_vote = 0;

  private:
    std::vector<unsigned> shuffled(unsigned count) {
        std::vector<unsigned> order(count);
        std::ranges::iota(order, 0u);
        std::ranges::shuffle(order, random);
        return order;
    }

    // The thread keeps the scheduler's context in the place that its own has left.
    static void resume(thread &one) {
        fiber own = std::move(one.context);
        one.context = std::move(own).resume();
    }

    // Runs one warp up to the block's next barrier, or to its end.
    void run_warp(thread *warp, const std::vector<unsigned> &lanes) {
        for (;;) {
            unsigned exchanging = 0;
            for (const unsigned lane : lanes) {
                threadIdx = static_cast<size_t>(warp + lane - threads.data());
                if (warp[lane].now != state::finished) resume(warp[lane]);
                exchanging += warp[lane].now == state::at_warp_barrier;
            }
            if (exchanging == 0) return;
            require(exchanging == warp_size, "only part of a warp has reached a warp-wide call");
            for (unsigned lane = 0; lane < warp_size; lane++) exchanged[lane] = warp[lane].brought;
        }
    }

    void run_block(const std::vector<unsigned> &warps, const std::vector<unsigned> &lanes) {
        for (unsigned i = 0; i < blockDim.x; i++) threads[i].now = state::ready;
        for (;;) {
            for (const unsigned warp : warps) run_warp(&threads[warp * warp_size], lanes);
            unsigned waiting = 0;
            block_vote = 0;
            for (unsigned i = 0; i < blockDim.x; i++)
                waiting += threads[i].now == state::at_block_barrier, block_vote |= threads[i].brought;
            if (waiting == 0) return;
            require(waiting == blockDim.x, "only part of a block has reached a barrier");
        }
    }

    std::array<thread, max_threads> threads;
    const std::function<void()> *kernel = nullptr;
    std::minstd_rand random;
};

block_runner &runner() {
    static block_runner only;
    return only;
}

} // namespace

void launch(dim3 grid, dim3 block, stream *queue, std::function<void()> kernel) {
    emulated_gpu.launches++;
    enqueue(queue, [=, body = std::move(kernel)] { runner().run_grid(grid, block.x, body); });
}

const uint32_t *exchange(unsigned mask, uint32_t value) {
    require(mask == ~0u, "only whole warps are emulated");
    runner().wait(state::at_warp_barrier, value);
    return runner().exchanged.data();
}

} // namespace emulator

int __syncthreads_or(int vote) { // NOLINT(bugprone-reserved-identifier)
    emulator::runner().wait(emulator::state::at_block_barrier, vote != 0);
    return static_cast<int>(emulator::runner().block_vote);
}
