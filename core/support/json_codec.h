#pragma once

// Converts between Qt's JSON values and the structs that list their fields, as core/base/fields.h describes.
//
// The programs use Qt's JSON classes because Qt is there already, and they compile faster than a JSON library's.

#include "core/base/json_reader.h"
#include "core/contract/event.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

#include <functional>

namespace paceline {

/// A QJsonValue as the `Node` that readJson() takes.
struct QtJsonNode {
    QJsonValue value;

    [[nodiscard]] bool isList() const { return value.isArray(); }
    [[nodiscard]] bool isObject() const { return value.isObject(); }
    [[nodiscard]] QtJsonNode member(std::string_view key) const;

    bool read(bool& target) const;
    bool read(int64_t& target) const;
    bool read(double& target) const;
    bool read(QString& target) const;
    bool read(std::string& target) const;
    bool read(QJsonObject& target) const;
    bool read(QJsonArray& target) const;

    void forEachItem(const std::function<void(const QtJsonNode&)>& visit) const;
    void forEachMember(const std::function<void(const QtJsonNode& key, const QtJsonNode& member)>& visit) const;
};

template <typename T>
T fromJson(const QJsonValue& json) {
    T value{};
    readJson(QtJsonNode{json}, value);
    return value;
}

/// Text that is no JSON object gives a `T` with its initial values.
template <typename T>
T parseJson(const QByteArray& text) {
    return fromJson<T>(QJsonDocument::fromJson(text).object());
}

template <typename T>
QJsonValue toJsonValue(const T& value);

/// Collects a struct's members in a JSON object.
class QtFieldWriter {
public:
    template <typename T>
    void operator()(std::string_view key, const T& member, Stored stored = Stored::Always) {
        if constexpr (std::is_enum_v<T>) {
            put(key, stored == Stored::AsNumber ? QJsonValue(static_cast<int>(member)) : toJsonValue(member), stored);
        } else if constexpr (isOptional<T>) {
            put(key, toJsonValue(member), member ? Stored::Always : stored);
        } else {
            put(key, toJsonValue(member), stored);
        }
    }
    /// For a struct that keeps the JSON that it was read from: that JSON is written in place of its members.
    void whole(const QJsonObject& json) { object_ = json; }

    [[nodiscard]] const QJsonObject& object() const { return object_; }

private:
    void put(std::string_view key, const QJsonValue& json, Stored stored);

    QJsonObject object_;
};

/// The JSON object of a struct that lists its fields.
template <HasFields T>
QJsonObject toJson(const T& value) {
    QtFieldWriter writer;
    if constexpr (Tagged<T>) {
        writer("type", std::string(T::type));
    }
    T::fields(value, writer);
    return writer.object();
}

/// The same on one line.
template <HasFields T>
QByteArray toJsonBytes(const T& value) {
    return QJsonDocument(toJson(value)).toJson(QJsonDocument::Compact);
}

template <typename T>
QJsonValue toJsonValue(const T& value) {
    if constexpr (std::is_same_v<T, std::string>) {
        return QString::fromStdString(value);
    } else if constexpr (std::is_integral_v<T> && !std::is_same_v<T, bool>) {
        return static_cast<qint64>(value);
    } else if constexpr (SpelledEnum<T>) {
        return spellingOf(value);
    } else if constexpr (std::is_enum_v<T>) {
        return static_cast<int>(value);
    } else if constexpr (isOptional<T>) {
        const QJsonValue none = isA<OrAuto, T> ? QJsonValue("auto") : QJsonValue();
        return value ? toJsonValue(*value) : none;
    } else if constexpr (isA<std::variant, T>) {
        return std::visit([](const auto& alternative) { return toJsonValue(alternative); }, value);
    } else if constexpr (std::is_constructible_v<QJsonValue, T>) {
        return value;
    } else if constexpr (isA<std::map, T>) {
        QJsonObject object;
        for (const auto& [key, member] : value) {
            object.insert(toJsonValue(key).toVariant().toString(), toJsonValue(member));
        }
        return object;
    } else if constexpr (requires { typename T::value_type; }) {
        QJsonArray list;
        for (const auto& item : value) {
            list.append(toJsonValue(item));
        }
        return list;
    } else {
        return toJson(value);
    }
}

/// Reads a journal's event. One of an unknown type gets the body UnknownEvent.
template <typename... Bodies>
void readEvent(const QJsonObject& json, Event<Bodies...>& event) {
    event.seconds = json[u"seconds"].toDouble();
    const std::string type = json[u"type"].toString().toStdString();
    const auto readIfItIs = [&]<typename Body>(std::type_identity<Body>) {
        if (type != Body::type) {
            return false;
        }
        event.body = fromJson<Body>(json);
        return true;
    };
    (readIfItIs(std::type_identity<Bodies>()) || ...);
}

} // namespace paceline
