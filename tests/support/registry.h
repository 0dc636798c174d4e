#pragma once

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

template <typename Test>
bool registerTest() {
    testClasses().emplace_back([] { return std::make_unique<Test>(); });
    return true;
}

/// Seeded, so that a property test fails the same way again.
class Chance {
public:
    int64_t from(int64_t least, int64_t most) { return std::uniform_int_distribution(least, most)(engine_); }
    double unit() { return std::uniform_real_distribution()(engine_); }
    template <typename List>
    auto oneOf(const List& list) {
        return *std::next(list.begin(), from(0, std::ssize(list) - 1));
    }

private:
    std::mt19937_64 engine_{20240229};
};

inline QJsonObject jsonOf(const QByteArray& text) {
    return QJsonDocument::fromJson(text).object();
}

} // namespace paceline
