#include "ui/editor/layers/layer_diagram.h"

#include "core/support/number_text.h"
#include "ui/widgets/parts.h"

#include <QMouseEvent>
#include <QPainter>
#include <QPainterPath>
#include <QToolTip>

#include <cmath>

namespace paceline {
namespace {

constexpr int layerPitch = 46;
constexpr int layerHeight = 36;
constexpr int arcLaneWidth = 7;
constexpr int mostArcLanes = 6;

QString shapeWithTimes(const Shape& shape) {
    return QString::fromStdString(shapeText(shape)).replace('x', u'×');
}

QString optionSummaryOf(const YamlNode& entry) {
    QStringList parts;
    for (const YamlNode& option : entry.children) {
        if (!QStringList{"type", "name", "inputs", "repeat"}.contains(option.key)) {
            parts << QString(option.key).remove("_size").remove("_features").remove("_channels") + " " +
                         option.flowText();
        }
    }
    return parts.join(", ");
}

void paintArrowHead(QPainter& painter, QPointF tip, QPointF back) {
    const QPointF side(-back.y() * 0.7, back.x() * 0.7);
    QPainterPath head;
    head.addPolygon(QPolygonF({tip, tip + back + side, tip + back - side}));
    painter.fillPath(head, painter.pen().color());
}

} // namespace

LayerDiagram::LayerDiagram(const Theme& theme) : theme_(theme) {
    setObjectName("workload.model.layers");
    setAccessibleName(tr("Layers"));
    setFocusPolicy(Qt::StrongFocus);
    setMouseTracking(true);
    setMinimumWidth(220);
}

void LayerDiagram::display(const RunDocument& document, const std::optional<LayerGraph>& graph) {
    const RunConfig& config = document.config();
    boxes_.clear();
    for (const LayerEntry& entry : layerEntries(config.root)) {
        if (boxes_.size() == mostLayers) {
            break;
        }
        QString title = entry.repeat > 1 ? QString("%1 × %2").arg(entry.repeat).arg(entry.type) : entry.type;
        title += entry.name.isEmpty() ? "" : " · " + entry.name;
        const std::optional<Problem> problem = document.problemAt(joinKey(layerPath(boxes_.size())));
        const QString tone = !problem ? "" : problem->warning ? "warning" : "danger";
        boxes_.push_back({title, optionSummaryOf(entry.node), {}, 0, tone, entry.inputs});
    }
    inputShape_.clear();
    mostParameters_ = 1;
    if (graph) {
        inputShape_ = shapeWithTimes(graph->inputShape);
        for (const GraphNode& node : graph->nodes) {
            if (node.layer < boxes_.size()) {
                boxes_[node.layer].shape = shapeWithTimes(node.shape);
                boxes_[node.layer].parameters += node.parameterCount();
                mostParameters_ = std::max(mostParameters_, boxes_[node.layer].parameters);
            }
        }
    }
    layOutArcs();
    setFixedHeight(qCeil(boxOf(count() - 1).bottom()) + 8);
    select(selected_);
}

/// Short arcs take the inner lanes.
void LayerDiagram::layOutArcs() {
    arcs_.clear();
    lanes_ = 0;
    for (int layer = 0; layer < count(); ++layer) {
        for (const int input : boxes_[static_cast<size_t>(layer)].inputs) {
            if (input != layer - 1) {
                arcs_.push_back({input, layer});
            }
        }
    }
    std::ranges::stable_sort(arcs_, {}, [](const Arc& arc) { return arc.to - arc.from; });
    for (auto arc = arcs_.begin(); arc != arcs_.end(); ++arc) {
        const auto crosses = [&](const Arc& other) {
            return other.lane == arc->lane && other.from < arc->to && arc->from < other.to;
        };
        while (arc->lane + 1 < mostArcLanes && std::any_of(arcs_.begin(), arc, crosses)) {
            ++arc->lane;
        }
        lanes_ = std::max(lanes_, arc->lane + 1);
    }
}

void LayerDiagram::select(int layer) {
    const int before = std::exchange(selected_, count() == 0 ? -1 : std::clamp(layer, 0, count() - 1));
    setAccessibleDescription(selected_ < 0 ? QString() : descriptionOf(selected_));
    update();
    if (before != selected_) {
        Q_EMIT selectionChanged();
    }
}

QRectF LayerDiagram::boxOf(int layer) const {
    const double left = 16.5 + arcLaneWidth * std::max(1, lanes_);
    return layer < 0 ? QRectF(left, 0.5, width() - left - 1.5, 24)
                     : QRectF(left, 34.5 + layer * layerPitch, width() - left - 1.5, layerHeight);
}

QPointF LayerDiagram::dotOf(int layer) const {
    return {boxOf(layer).left(), boxOf(layer).bottom() - 11};
}

int LayerDiagram::layerAt(double y) const {
    return std::clamp(static_cast<int>(std::floor((y - boxOf(0).top() + 5) / layerPitch)), 0, std::max(0, count() - 1));
}

bool LayerDiagram::isOnDot(QPointF point) const {
    return count() > 0 && QLineF(point, dotOf(layerAt(point.y()))).length() <= 10;
}

QString LayerDiagram::descriptionOf(int layer) const {
    const Box& box = boxes_[static_cast<size_t>(layer)];
    const QString what = tr("Layer %1: %2").arg(layer).arg((box.title + " " + box.options).trimmed());
    return box.shape.isEmpty()
               ? what
               : what + "\n" + tr("Output: %1. Parameters: %2").arg(box.shape, countText(box.parameters));
}

void LayerDiagram::paintEvent(QPaintEvent* event) {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(theme_.colour("faint"), 1, Qt::DashLine));
    painter.drawRoundedRect(boxOf(-1), 12, 12);
    painter.setPen(theme_.colour("muted"));
    painter.drawText(boxOf(-1).adjusted(12, 0, -12, 0), Qt::AlignVCenter, tr("Input"));
    painter.drawText(boxOf(-1).adjusted(12, 0, -10, 0), Qt::AlignVCenter | Qt::AlignRight, inputShape_);
    paintLinks(painter);
    for (int layer = layerAt(event->rect().top()); layer < count() && layer <= layerAt(event->rect().bottom());
         ++layer) {
        paintBox(painter, layer);
    }
    paintDrag(painter);
}

void LayerDiagram::paintLinks(QPainter& painter) const {
    painter.setBrush(Qt::NoBrush);
    painter.setPen(QPen(theme_.colour("muted"), 1));
    for (int layer = 0; layer < count(); ++layer) {
        if (std::ranges::count(boxes_[static_cast<size_t>(layer)].inputs, layer - 1) > 0) {
            const QPointF tip(std::floor(boxOf(layer).center().x()) + 0.5, boxOf(layer).top());
            painter.drawLine(QPointF(tip.x(), boxOf(layer - 1).bottom()), tip);
            paintArrowHead(painter, tip, {0, -5});
        }
    }
    for (const Arc& arc : arcs_) {
        const QPointF start = dotOf(arc.from);
        const QPointF tip(start.x(), boxOf(arc.to).top() + 10);
        const double x = start.x() - 14 - arcLaneWidth * arc.lane;
        QPainterPath path(start);
        path.quadTo({x, start.y()}, {x, start.y() + 10});
        path.lineTo(x, tip.y() - 10);
        path.quadTo({x, tip.y()}, tip - QPointF(4, 0));
        painter.setPen(QPen(theme_.colour(arc.from == selected_ || arc.to == selected_ ? "accent" : "muted"), 1.5));
        painter.drawPath(path);
        paintArrowHead(painter, tip, {-6, 0});
    }
}

void LayerDiagram::paintBox(QPainter& painter, int layer) const {
    const Box& box = boxes_[static_cast<size_t>(layer)];
    const QRectF frame = boxOf(layer);
    const bool chosen = layer == selected_;
    const QString edge = !box.tone.isEmpty() ? box.tone : chosen ? "accent" : "border";
    painter.setPen(QPen(theme_.colour(edge), chosen && hasFocus() ? 2 : 1));
    painter.setBrush(theme_.colour(!box.tone.isEmpty() ? box.tone + "Soft" : chosen ? "accentSoft" : "card"));
    painter.drawRoundedRect(frame, 6, 6);
    if (box.parameters > 0) {
        const double part = static_cast<double>(box.parameters) / static_cast<double>(mostParameters_);
        const QRectF track(frame.right() - 58, frame.bottom() - 3.5, 48, 1.5);
        painter.fillRect(track, theme_.colour("border"));
        painter.fillRect(track.adjusted(track.width() * (1 - part), 0, 0, 0), theme_.colour("accent"));
    }
    painter.setPen(QPen(theme_.colour(chosen ? "accent" : "faint"), 1.5));
    painter.setBrush(theme_.colour("card"));
    painter.drawEllipse(dotOf(layer), 3.5, 3.5);

    const QRectF inside = frame.adjusted(12, 2, -10, -3);
    const auto paintLine = [&](const QRectF& line, const QString& left, const QString& right) {
        const QFontMetrics metrics = painter.fontMetrics();
        const int room = static_cast<int>(line.width()) - metrics.horizontalAdvance(right) - 8;
        painter.drawText(line, Qt::AlignVCenter, metrics.elidedText(left, Qt::ElideRight, room));
        painter.drawText(line, Qt::AlignVCenter | Qt::AlignRight, right);
    };
    const bool twoLines = !box.options.isEmpty() || box.parameters > 0;
    const QRectF first = inside.adjusted(20, 0, 0, twoLines ? -14 : 0);
    painter.setFont(font());
    painter.setPen(theme_.colour("text"));
    paintLine(first, box.title, box.shape);
    painter.setFont(smallFont());
    painter.setPen(theme_.colour("muted"));
    painter.drawText(inside, Qt::AlignVCenter, QString::number(layer));
    paintLine(inside.adjusted(20, 16, 0, 0), box.options, box.parameters > 0 ? countText(box.parameters) : QString());
}

void LayerDiagram::paintDrag(QPainter& painter) const {
    const int target = layerAt(pointer_.y());
    painter.setPen(QPen(theme_.colour("accent"), 2, Qt::SolidLine, Qt::RoundCap));
    painter.setBrush(Qt::NoBrush);
    if (drag_ == Drag::Dot) {
        painter.drawLine(dotOf(selected_), pointer_);
        painter.drawRoundedRect(boxOf(target), 6, 6);
    } else if (drag_ == Drag::Layer && target != selected_) {
        const QRectF frame = boxOf(target);
        const double y = target < selected_ ? frame.top() - 5 : frame.bottom() + 5;
        painter.drawLine(QPointF(frame.left(), y), QPointF(frame.right(), y));
    }
}

bool LayerDiagram::event(QEvent* event) {
    if (const auto* help = event->type() == QEvent::ToolTip ? static_cast<QHelpEvent*>(event) : nullptr;
        help != nullptr && count() > 0) {
        QToolTip::showText(help->globalPos(),
                           plainTip(isOnDot(help->pos()) ? tr("Drag to another layer to connect the two")
                                                         : descriptionOf(layerAt(help->y()))),
                           this);
        return true;
    }
    return QWidget::event(event);
}

void LayerDiagram::mousePressEvent(QMouseEvent* event) {
    pointer_ = event->position();
    if (count() > 0) {
        select(layerAt(pointer_.y()));
        drag_ = event->button() != Qt::LeftButton ? Drag::None : isOnDot(pointer_) ? Drag::Dot : Drag::Layer;
    }
}

void LayerDiagram::mouseMoveEvent(QMouseEvent* event) {
    pointer_ = event->position();
    if (drag_ == Drag::None) {
        setCursor(isOnDot(pointer_) ? Qt::CrossCursor : Qt::OpenHandCursor);
    } else {
        update();
    }
}

void LayerDiagram::mouseReleaseEvent(QMouseEvent* event) {
    const Drag drag = std::exchange(drag_, Drag::None);
    const int target = layerAt(event->position().y());
    update();
    if (drag == Drag::Layer && target != selected_) {
        Q_EMIT moveAsked(selected_, target);
    } else if (drag == Drag::Dot && target != selected_) {
        Q_EMIT connectionAsked(std::min(selected_, target), std::max(selected_, target));
    }
}

void LayerDiagram::keyPressEvent(QKeyEvent* event) {
    const int key = event->key();
    if (key == Qt::Key_Escape && std::exchange(drag_, Drag::None) != Drag::None) {
        update();
    } else if (key == Qt::Key_Up || key == Qt::Key_Down) {
        select(selected_ + (key == Qt::Key_Up ? -1 : 1));
    } else if (key == Qt::Key_Home || key == Qt::Key_End) {
        select(key == Qt::Key_Home ? 0 : count());
    } else {
        QWidget::keyPressEvent(event);
    }
}

} // namespace paceline
