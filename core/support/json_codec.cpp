#include "core/support/json_codec.h"

namespace paceline {
namespace {

QLatin1String qtKey(std::string_view key) {
    return {key.data(), static_cast<qsizetype>(key.size())};
}

bool isEmptyJson(const QJsonValue& json) {
    return json.isNull() || json == false || json == "" || json == QJsonArray() || json == QJsonObject();
}

} // namespace

QtJsonNode QtJsonNode::member(std::string_view key) const {
    return {value[qtKey(key)]};
}

bool QtJsonNode::read(bool& target) const {
    target = value.toBool(target);
    return value.isBool();
}

bool QtJsonNode::read(int64_t& target) const {
    target = value.toInteger(target);
    return value.isDouble();
}

bool QtJsonNode::read(double& target) const {
    target = value.toDouble(target);
    return value.isDouble();
}

bool QtJsonNode::read(QString& target) const {
    target = value.toString(target);
    return value.isString();
}

bool QtJsonNode::read(std::string& target) const {
    if (value.isString()) {
        target = value.toString().toStdString();
    }
    return value.isString();
}

bool QtJsonNode::read(QJsonObject& target) const {
    target = value.toObject(target);
    return value.isObject();
}

bool QtJsonNode::read(QJsonArray& target) const {
    target = value.toArray(target);
    return value.isArray();
}

void QtJsonNode::forEachItem(const std::function<void(const QtJsonNode&)>& visit) const {
    const QJsonArray list = value.toArray();
    for (const QJsonValue item : list) {
        visit({item});
    }
}

void QtJsonNode::forEachMember(
    const std::function<void(const QtJsonNode& key, const QtJsonNode& member)>& visit) const {
    const QJsonObject object = value.toObject();
    for (auto entry = object.begin(); entry != object.end(); ++entry) {
        visit({entry.key()}, {entry.value()});
    }
}

void QtFieldWriter::put(std::string_view key, const QJsonValue& json, Stored stored) {
    if (stored == Stored::OmitIfEmpty && isEmptyJson(json)) {
        return;
    }
    object_.insert(qtKey(key), stored == Stored::NullIfEmpty && isEmptyJson(json) ? QJsonValue() : json);
}

} // namespace paceline
