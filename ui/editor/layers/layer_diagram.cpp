#include "ui/editor/layers/layer_diagram.h"

#include "core/support/number_text.h"
#include "ui/editor/form/form_notes.h"
#include "ui/widgets/parts.h"

#include <QMouseEvent>
#include <QPainter>
#include <QPainterPath>
#include <QToolTip>
#include <QtMath>

#include <cmath>

namespace paceline {
namespace {

constexpr int inputBoxHeight = 24;
constexpr int layerBoxHeight = 36;
constexpr int layerBoxGap = 10;
constexpr int layerBoxPitch = layerBoxHeight + layerBoxGap;
constexpr double layerBoxRadius = 6;
constexpr int arcLaneWidth = 7;

/// A layer's options with shortened names, such as "out 32, kernel 3".
QString layerOptionsText(const YamlNode& entry) {
    static const QStringList keysShownElsewhere = {"type", "name", "inputs", "repeat"};
    QStringList options;
    for (const YamlNode& option : entry.children) {
        if (!keysShownElsewhere.contains(option.key)) {
            const QString shortName = QString(option.key).remove("_size").remove("_features").remove("_channels");
            options << shortName + " " + option.flowText();
        }
    }
    return options.join(", ");
}

/// Fills a triangle in the pen's colour. `tipToBase` leads from its tip to the middle of its base.
void paintArrowHead(QPainter& painter, QPointF tip, QPointF tipToBase) {
    const QPointF halfBase = QPointF(-tipToBase.y(), tipToBase.x()) * 0.7;
    QPainterPath head;
    head.addPolygon(QPolygonF({tip, tip + tipToBase + halfBase, tip + tipToBase - halfBase}));
    painter.fillPath(head, painter.pen().color());
}

/// Draws a text at each end of `line`. The left one is shortened if both don't fit.
void paintTextsAtBothEnds(QPainter& painter, const QRectF& line, const QString& left, const QString& right) {
    const QFontMetrics metrics = painter.fontMetrics();
    const int leftWidth = static_cast<int>(line.width()) - metrics.horizontalAdvance(right) - 8;
    painter.drawText(line, Qt::AlignVCenter, metrics.elidedText(left, Qt::ElideRight, leftWidth));
    painter.drawText(line, Qt::AlignVCenter | Qt::AlignRight, right);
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
    makeBoxes(document);
    inputShape_.clear();
    maxParameterCount_ = 1;
    if (graph) {
        addShapesAndParameters(*graph);
    }
    layOutArcs();
    setFixedHeight(qCeil(boxRect(layerCount() - 1).bottom()) + 8);
    select(selectedLayer_);
}

void LayerDiagram::makeBoxes(const RunDocument& document) {
    boxes_.clear();
    for (const LayerEntry& entry : layerEntries(document.config().root)) {
        if (boxes_.size() == maxLayers) {
            break;
        }
        QString title = entry.repeat > 1 ? QString("%1 × %2").arg(entry.repeat).arg(entry.type) : entry.type;
        if (!entry.name.isEmpty()) {
            title += " · " + entry.name;
        }
        const std::optional<Problem> problem = document.problemAt(joinKey(layerPath(boxes_.size())));
        boxes_.push_back({.title = title,
                          .options = layerOptionsText(entry.node),
                          .problemTone = problemTone(problem),
                          .inputs = entry.inputs});
    }
}

void LayerDiagram::addShapesAndParameters(const LayerGraph& graph) {
    inputShape_ = shapeDisplayText(graph.inputShape);
    // A layer with `repeat` has several nodes. Its box gets the last one's shape, and the parameters of all.
    for (const GraphNode& node : graph.nodes) {
        if (node.layer < boxes_.size()) {
            Box& box = boxes_[node.layer];
            box.outputShape = shapeDisplayText(node.shape);
            box.parameterCount += node.parameterCount();
            maxParameterCount_ = std::max(maxParameterCount_, box.parameterCount);
        }
    }
}

void LayerDiagram::layOutArcs() {
    constexpr int maxLanes = 6;
    arcs_.clear();
    for (int layer = 0; layer < layerCount(); ++layer) {
        for (const int input : boxes_[static_cast<size_t>(layer)].inputs) {
            if (input != layer - 1) {
                arcs_.push_back({.from = input, .to = layer});
            }
        }
    }
    // From the shortest to the longest, each arc takes the innermost lane that is free, or else the outermost lane.
    std::ranges::stable_sort(arcs_, {}, [](const Arc& arc) { return arc.to - arc.from; });
    laneCount_ = 0;
    for (auto arc = arcs_.begin(); arc != arcs_.end(); ++arc) {
        const auto overlaps = [&](const Arc& other) {
            return other.lane == arc->lane && other.from < arc->to && arc->from < other.to;
        };
        while (arc->lane + 1 < maxLanes && std::any_of(arcs_.begin(), arc, overlaps)) {
            ++arc->lane;
        }
        laneCount_ = std::max(laneCount_, arc->lane + 1);
    }
}

void LayerDiagram::select(int layer) {
    const int previousLayer = selectedLayer_;
    selectedLayer_ = layerCount() == 0 ? -1 : std::clamp(layer, 0, layerCount() - 1);
    setAccessibleDescription(selectedLayer_ < 0 ? QString() : layerDescription(selectedLayer_));
    update();
    if (selectedLayer_ != previousLayer) {
        Q_EMIT selectionChanged();
    }
}

QRectF LayerDiagram::boxRect(int layer) const {
    // The edges lie on half pixels, which keeps the outlines sharp.
    const double left = 16.5 + arcLaneWidth * std::max(1, laneCount_);
    const double boxWidth = width() - left - 1.5;
    if (layer < 0) {
        return {left, 0.5, boxWidth, inputBoxHeight};
    }
    return {left, 0.5 + inputBoxHeight + layerBoxGap + layer * layerBoxPitch, boxWidth, layerBoxHeight};
}

QPointF LayerDiagram::dotCentre(int layer) const {
    return boxRect(layer).bottomLeft() - QPointF(0, 11);
}

int LayerDiagram::nearestLayer(double y) const {
    const auto layer = static_cast<int>(std::floor((y - boxRect(0).top() + layerBoxGap / 2.0) / layerBoxPitch));
    return std::clamp(layer, 0, std::max(0, layerCount() - 1));
}

bool LayerDiagram::isOnDot(QPointF point) const {
    constexpr double reachPixels = 10;
    return layerCount() > 0 && QLineF(point, dotCentre(nearestLayer(point.y()))).length() <= reachPixels;
}

QString LayerDiagram::layerDescription(int layer) const {
    const Box& box = boxes_[static_cast<size_t>(layer)];
    QString text = tr("Layer %1: %2").arg(layer).arg((box.title + " " + box.options).trimmed());
    if (!box.outputShape.isEmpty()) {
        text += "\n" + tr("Output: %1. Parameters: %2").arg(box.outputShape, countText(box.parameterCount));
    }
    return text;
}

void LayerDiagram::paintEvent(QPaintEvent* event) {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    paintInput(painter);
    paintConnections(painter);
    const int firstExposed = nearestLayer(event->rect().top());
    const int lastExposed = std::min(nearestLayer(event->rect().bottom()), layerCount() - 1);
    for (int layer = firstExposed; layer <= lastExposed; ++layer) {
        paintBox(painter, layer);
        paintBoxTexts(painter, layer);
    }
    paintDrag(painter);
}

void LayerDiagram::paintInput(QPainter& painter) const {
    const QRectF frame = boxRect(-1);
    painter.setPen(QPen(theme_.colour("faint"), 1, Qt::DashLine));
    painter.drawRoundedRect(frame, frame.height() / 2, frame.height() / 2);
    painter.setPen(theme_.colour("muted"));
    painter.drawText(frame.adjusted(12, 0, -12, 0), Qt::AlignVCenter, tr("Input"));
    painter.drawText(frame.adjusted(12, 0, -10, 0), Qt::AlignVCenter | Qt::AlignRight, inputShape_);
}

void LayerDiagram::paintConnections(QPainter& painter) const {
    painter.setBrush(Qt::NoBrush);
    painter.setPen(QPen(theme_.colour("muted"), 1));
    for (int layer = 0; layer < layerCount(); ++layer) {
        const bool takesPreviousOutput = std::ranges::count(boxes_[static_cast<size_t>(layer)].inputs, layer - 1) > 0;
        if (takesPreviousOutput) {
            const QPointF tip(std::floor(boxRect(layer).center().x()) + 0.5, boxRect(layer).top());
            painter.drawLine(QPointF(tip.x(), boxRect(layer - 1).bottom()), tip);
            paintArrowHead(painter, tip, {0, -5});
        }
    }
    constexpr double cornerHeight = 10;
    for (const Arc& arc : arcs_) {
        const QPointF start = dotCentre(arc.from);
        const QPointF tip(start.x(), boxRect(arc.to).top() + 10);
        const double laneX = start.x() - 14 - arcLaneWidth * arc.lane;
        QPainterPath path(start);
        path.quadTo({laneX, start.y()}, {laneX, start.y() + cornerHeight});
        path.lineTo(laneX, tip.y() - cornerHeight);
        path.quadTo({laneX, tip.y()}, tip - QPointF(4, 0));
        const bool touchesSelection = arc.from == selectedLayer_ || arc.to == selectedLayer_;
        painter.setPen(QPen(theme_.colour(touchesSelection ? "accent" : "muted"), 1.5));
        painter.drawPath(path);
        paintArrowHead(painter, tip, {-6, 0});
    }
}

void LayerDiagram::paintBox(QPainter& painter, int layer) const {
    const Box& box = boxes_[static_cast<size_t>(layer)];
    const QRectF frame = boxRect(layer);
    const bool isSelected = layer == selectedLayer_;
    QString outlineColour = isSelected ? "accent" : "border";
    QString fillColour = isSelected ? "accentSoft" : "card";
    if (!box.problemTone.isEmpty()) {
        outlineColour = box.problemTone;
        fillColour = box.problemTone + "Soft";
    }
    painter.setPen(QPen(theme_.colour(outlineColour), isSelected && hasFocus() ? 2 : 1));
    painter.setBrush(theme_.colour(fillColour));
    painter.drawRoundedRect(frame, layerBoxRadius, layerBoxRadius);

    if (box.parameterCount > 0) { // A small bar compares the layer's size with that of the largest layer.
        const double fraction = static_cast<double>(box.parameterCount) / static_cast<double>(maxParameterCount_);
        const QRectF track(frame.right() - 58, frame.bottom() - 3.5, 48, 1.5);
        painter.fillRect(track, theme_.colour("border"));
        painter.fillRect(track.adjusted(track.width() * (1 - fraction), 0, 0, 0), theme_.colour("accent"));
    }

    constexpr double dotRadius = 3.5;
    painter.setPen(QPen(theme_.colour(isSelected ? "accent" : "faint"), 1.5));
    painter.setBrush(theme_.colour("card"));
    painter.drawEllipse(dotCentre(layer), dotRadius, dotRadius);
}

void LayerDiagram::paintBoxTexts(QPainter& painter, int layer) const {
    constexpr double indexWidth = 20;
    const Box& box = boxes_[static_cast<size_t>(layer)];
    const QRectF inside = boxRect(layer).adjusted(12, 2, -10, -3);
    const bool hasSecondLine = !box.options.isEmpty() || box.parameterCount > 0;
    const QRectF firstLine = inside.adjusted(indexWidth, 0, 0, hasSecondLine ? -14 : 0);
    const QRectF secondLine = inside.adjusted(indexWidth, 16, 0, 0);
    painter.setFont(font());
    painter.setPen(theme_.colour("text"));
    paintTextsAtBothEnds(painter, firstLine, box.title, box.outputShape);
    painter.setFont(smallFont());
    painter.setPen(theme_.colour("muted"));
    painter.drawText(inside, Qt::AlignVCenter, QString::number(layer));
    paintTextsAtBothEnds(painter, secondLine, box.options,
                         box.parameterCount > 0 ? countText(box.parameterCount) : QString());
}

void LayerDiagram::paintDrag(QPainter& painter) const {
    const int target = nearestLayer(pointer_.y());
    const QRectF frame = boxRect(target);
    painter.setPen(QPen(theme_.colour("accent"), 2, Qt::SolidLine, Qt::RoundCap));
    painter.setBrush(Qt::NoBrush);
    if (drag_ == Drag::Dot) {
        painter.drawLine(dotCentre(selectedLayer_), pointer_);
        painter.drawRoundedRect(frame, layerBoxRadius, layerBoxRadius);
    } else if (drag_ == Drag::Box && target != selectedLayer_) { // A line marks the gap where the layer would go.
        const double y = target < selectedLayer_ ? frame.top() - layerBoxGap / 2.0 : frame.bottom() + layerBoxGap / 2.0;
        painter.drawLine(QPointF(frame.left(), y), QPointF(frame.right(), y));
    }
}

bool LayerDiagram::event(QEvent* event) {
    if (event->type() != QEvent::ToolTip || layerCount() == 0) {
        return QWidget::event(event);
    }
    const auto* help = static_cast<QHelpEvent*>(event);
    const QString text = isOnDot(help->pos()) ? tr("Drag to another layer to connect the two")
                                              : layerDescription(nearestLayer(help->y()));
    QToolTip::showText(help->globalPos(), plainToolTip(text), this);
    return true;
}

void LayerDiagram::mousePressEvent(QMouseEvent* event) {
    pointer_ = event->position();
    if (layerCount() == 0) {
        return;
    }
    select(nearestLayer(pointer_.y()));
    if (event->button() == Qt::LeftButton) {
        drag_ = isOnDot(pointer_) ? Drag::Dot : Drag::Box;
    } else {
        drag_ = Drag::None;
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
    const Drag endedDrag = drag_;
    drag_ = Drag::None;
    update();
    const int target = nearestLayer(event->position().y());
    if (target == selectedLayer_) {
        return;
    }
    if (endedDrag == Drag::Box) {
        Q_EMIT moveRequested(selectedLayer_, target);
    } else if (endedDrag == Drag::Dot) {
        Q_EMIT connectionRequested(std::min(selectedLayer_, target), std::max(selectedLayer_, target));
    }
}

void LayerDiagram::keyPressEvent(QKeyEvent* event) {
    const int key = event->key();
    if (key == Qt::Key_Escape && drag_ != Drag::None) {
        drag_ = Drag::None;
        update();
    } else if (key == Qt::Key_Up || key == Qt::Key_Down) {
        select(selectedLayer_ + (key == Qt::Key_Up ? -1 : 1));
    } else if (key == Qt::Key_Home || key == Qt::Key_End) {
        select(key == Qt::Key_Home ? 0 : layerCount() - 1);
    } else {
        QWidget::keyPressEvent(event);
    }
}

} // namespace paceline
