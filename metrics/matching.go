package metrics

import (
	"container/heap"
	"math"
)

const unmatched = -1

// heaviestMatching returns the largest total count of cells that share no
// class and no cluster. It adds one class at a time along a shortest
// augmenting path (Jonker and Volgenant, 1987), and visits only cells that
// hold rows, so thousands of classes cost little.
func heaviestMatching(cells [][]cell, clusters int) int64 {
	m := matcher{cells: cells, clusters: clusters, held: make([]cell, len(cells))}
	// Beside the clusters, each class has a slot of its own that means "no match".
	m.slots = make([]slot, clusters+len(cells))
	for j := range m.slots {
		m.slots[j] = slot{owner: unmatched, distance: math.MaxInt64}
	}
	for class := range cells {
		m.search(class)
		m.reprice()
		m.augment(class)
	}
	var total int64
	for _, held := range m.held {
		total += held.count
	}
	return total
}

type matcher struct {
	cells    [][]cell
	clusters int
	slots    []slot
	held     []cell // each class's match

	// The state of one search.
	queue   frontier
	reached []int
	goal    int   // the nearest free slot
	bound   int64 // its distance
}

type slot struct {
	owner int
	// price keeps the steps of a search from being negative.
	price int64
	// The shortest known path here ends with a cell of this class and count.
	distance  int64
	fromClass int
	fromCount int64
}

// search finds the cheapest way to free a slot for the class, by Dijkstra's method.
func (m *matcher) search(class int) {
	m.queue, m.reached, m.bound = m.queue[:0], m.reached[:0], math.MaxInt64
	m.visit(class, 0)
	for len(m.queue) > 0 && m.queue[0].distance < m.bound {
		next := heap.Pop(&m.queue).(waypoint)
		if s := m.slots[next.slot]; next.distance == s.distance {
			m.visit(s.owner, s.distance+m.held[s.owner].count-s.price)
		}
	}
}

func (m *matcher) visit(class int, base int64) {
	m.relax(class, cell{cluster: m.clusters + class}, base)
	for _, to := range m.cells[class] {
		m.relax(class, to, base)
	}
}

func (m *matcher) relax(class int, to cell, base int64) {
	s := &m.slots[to.cluster]
	distance := base - to.count + s.price
	if distance >= min(s.distance, m.bound) {
		return
	}
	if s.distance == math.MaxInt64 {
		m.reached = append(m.reached, to.cluster)
	}
	s.distance, s.fromClass, s.fromCount = distance, class, to.count
	if s.owner == unmatched {
		m.goal, m.bound = to.cluster, distance
	} else {
		heap.Push(&m.queue, waypoint{to.cluster, distance})
	}
}

// reprice raises the slots that were nearer than the goal, and clears the distances.
func (m *matcher) reprice() {
	for _, j := range m.reached {
		m.slots[j].price += max(0, m.bound-m.slots[j].distance)
		m.slots[j].distance = math.MaxInt64
	}
}

// augment moves every class on the path to the goal one slot along.
func (m *matcher) augment(class int) {
	for j := m.goal; ; {
		s := &m.slots[j]
		s.owner = s.fromClass
		j, m.held[s.owner] = m.held[s.owner].cluster, cell{j, s.fromCount}
		if s.owner == class {
			return
		}
	}
}

type waypoint struct {
	slot     int
	distance int64
}

// frontier is a heap.Interface with the nearest waypoint first.
type frontier []waypoint

func (f frontier) Len() int           { return len(f) }
func (f frontier) Less(i, j int) bool { return f[i].distance < f[j].distance }
func (f frontier) Swap(i, j int)      { f[i], f[j] = f[j], f[i] }
func (f *frontier) Push(x any)        { *f = append(*f, x.(waypoint)) }

func (f *frontier) Pop() any {
	last := (*f)[len(*f)-1]
	*f = (*f)[:len(*f)-1]
	return last
}
