// Linked into ThreadSanitizer builds alone. The system's Qt is not instrumented, so the sanitizer doesn't see how it
// orders work that it hands to another thread. These stand in for the calls that do so, tell of the order that Qt
// promises and of no other, and go on to Qt's own. They are written against Qt 6.4.

#include <QThreadPool>

#include <cstdarg>
#include <dlfcn.h>
#include <sanitizer/tsan_interface.h>
#include <sched.h>

namespace {

template <typename Function>
Function* nextNamed(const char* symbol) {
    return reinterpret_cast<Function*>(::dlsym(RTLD_NEXT, symbol));
}

/// A queued call, which happens after what its sender did before.
class OrderedCall : public QtPrivate::QSlotObjectBase {
public:
    explicit OrderedCall(QSlotObjectBase* own) : QSlotObjectBase(&dispatch), own_(own) {}

private:
    static void dispatch(int operation, QSlotObjectBase* base, QObject* receiver, void** arguments, bool* /*equal*/) {
        __tsan_acquire(base);
        auto* self = static_cast<OrderedCall*>(base);
        if (operation == Call) {
            self->own_->call(receiver, arguments);
        } else if (operation == Destroy) {
            self->own_->destroyIfLastRef();
            delete self;
        }
    }

    QSlotObjectBase* own_;
};

/// A pool's task, which happens after its start(). Waiting for a pool goes through pthread's calls, which are seen.
class OrderedTask : public QRunnable {
public:
    explicit OrderedTask(std::function<void()> work) : work_(std::move(work)) {}

    void run() override {
        __tsan_acquire(this);
        work_();
    }

private:
    std::function<void()> work_;
};

} // namespace

bool QMetaObject::invokeMethodImpl(QObject* receiver, QtPrivate::QSlotObjectBase* call, Qt::ConnectionType type,
                                   void* result) {
    static auto* const own = nextNamed<decltype(invokeMethodImpl)>(
        "_ZN11QMetaObject16invokeMethodImplEP7QObjectPN9QtPrivate15QSlotObjectBaseEN2Qt14ConnectionTypeEPv");
    auto* ordered = new OrderedCall(call);
    __tsan_release(ordered);
    return own(receiver, ordered, type, result);
}

void QThreadPool::start(std::function<void()> work, int priority) {
    auto* task = new OrderedTask(std::move(work));
    __tsan_release(task);
    start(task, priority);
}

/// A thread's work happens before a wait() for it returns, even if it had ended by the time of the call.
QThread* QThread::createThreadImpl(std::future<void>&& work) {
    static auto* const own = nextNamed<decltype(createThreadImpl)>("_ZN7QThread16createThreadImplEOSt6futureIvE");
    return own(std::async(std::launch::deferred, [work = std::move(work)]() mutable {
        work.get();
        __tsan_release(QThread::currentThread());
    }));
}

bool QThread::wait(QDeadlineTimer deadline) {
    static auto* const own = nextNamed<bool(QThread*, QDeadlineTimer)>("_ZN7QThread4waitE14QDeadlineTimer");
    const bool ended = own(this, deadline);
    if (ended) {
        __tsan_acquire(this);
    }
    return ended;
}

/// QProcess's child shares its parent's memory until it execs, and the sanitizer would take the parent for that child
/// from then on. So the child gets a copy.
extern "C" int clone(int (*child)(void*), void* stack, int flags, void* argument, ...) noexcept {
    static auto* const own = nextNamed<decltype(clone)>("clone");
    std::va_list rest;
    va_start(rest, argument);
    auto* const parentsNumber = va_arg(rest, int*);
    auto* const storage = va_arg(rest, void*);
    auto* const childsNumber = va_arg(rest, int*);
    va_end(rest);
    const int shared = (flags & CLONE_VFORK) != 0 ? CLONE_VM : 0;
    return own(child, stack, flags & ~shared, argument, parentsNumber, storage, childsNumber);
}
