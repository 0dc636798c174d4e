#pragma once

// What every C++ test needs: a way to register its class with support/main.cpp, and seeded random numbers.

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QTest>

#include <functional>
#include <memory>
#include <random>

namespace paceline {

/// The test classes of an executable. support/main.cpp runs them all, or the one that its first argument names.
inline std::vector<std::function<std::unique_ptr<QObject>()>>& testClasses() {
    static std::vector<std::function<std::unique_ptr<QObject>()>> classes;
    return classes;
}

/// Call it once for each test class, as `const bool hasSomeTest = registerTest<SomeTest>();`. The constant exists only
/// so that the call runs before main().
template <typename Test>
bool registerTest() {
    testClasses().emplace_back([] { return std::make_unique<Test>(); });
    return true;
}

/// Random numbers for property tests. The seed is fixed, so a test that fails does so in the same way again.
class Chance {
public:
    /// An integer from `lowest` to `highest`, both included.
    int64_t from(int64_t lowest, int64_t highest) { return std::uniform_int_distribution(lowest, highest)(engine_); }
    /// A real number from 0 up to, but not including, 1.
    double unit() { return std::uniform_real_distribution()(engine_); }
    template <typename List>
    auto oneOf(const List& list) {
        return *std::next(list.begin(), from(0, std::ssize(list) - 1));
    }

private:
    std::mt19937_64 engine_{20240229};
};

/// Parses a JSON object. Any other text gives an empty object.
inline QJsonObject jsonOf(const QByteArray& text) {
    return QJsonDocument::fromJson(text).object();
}

} // namespace paceline
