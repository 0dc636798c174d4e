// Linked into ThreadSanitizer builds alone. The system's Qt is not instrumented, so the sanitizer doesn't see how it
// orders work that it hands to another thread. These stand in for the calls that do so, tell of the order that Qt
// promises and of no other, and go on to Qt's own. They are written against Qt 6.4.

#include <QThreadPool>

#include <dlfcn.h>
#include <sanitizer/tsan_interface.h>

namespace {

template <typename Function>
Function* qtsOwn(const char* symbol) {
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
    static auto* const own = qtsOwn<decltype(invokeMethodImpl)>(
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
