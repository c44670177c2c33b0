package sparse

// Components labels the connected components of the graph whose adjacency
// matrix is the square matrix a. They are numbered by their lowest member.
// A link counts in both directions, and a stored zero is no link.
func Components[T Float](a *CSR[T]) (label []int32, count int) {
	// A parent is never above its child, so a root is its set's lowest member.
	parent := make([]int32, a.Rows)
	for i := range parent {
		parent[i] = int32(i)
	}
	// Two links of each node join most of a graph, which flattens the trees early.
	sets := join(a, parent, a.Rows, 2)
	flatten(parent)
	join(a, parent, sets, a.Columns)

	for i, p := range parent {
		if int(p) == i {
			parent[i] = int32(count)
			count++
		} else {
			parent[i] = parent[p]
		}
	}
	return parent, count
}

// join unites the ends of the first few links of every row, and returns how many sets remain.
func join[T Float](a *CSR[T], parent []int32, sets, links int) int {
	for i := 0; i < a.Rows && sets > 1; i++ {
		columns, values := a.Row(i)
		own := root(parent, int32(i))
		for at, j := range columns[:min(links, len(columns))] {
			if parent[j] == own || values[at] == 0 {
				continue
			}
			if other := root(parent, j); other != own {
				parent[max(own, other)] = min(own, other)
				own = min(own, other)
				sets--
			}
		}
	}
	return sets
}

func flatten(parent []int32) {
	for i, p := range parent {
		parent[i] = parent[p]
	}
}

func root(parent []int32, i int32) int32 {
	for parent[i] != i {
		parent[i] = parent[parent[i]]
		i = parent[i]
	}
	return i
}
