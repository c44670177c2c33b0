package describe

import "testing"

func TestFiguresShowTheDifference(t *testing.T) {
	for want, column := range map[string]Column{
		"high x (82,000 against 51,000)":                            {Differs: High, Mean: 82_345, Rest: 51_234},
		"low x (-1,234.6 against -1,230.1)":                         {Differs: Low, Mean: -1234.56, Rest: -1230.12},
		"low x (-123 against 4)":                                    {Differs: Low, Mean: -123, Rest: 4.2},
		"high x (0.0031 against 0.0020)":                            {Differs: High, Mean: 0.00312, Rest: 0.002},
		"high x (3e-20 against 1e-20)":                              {Differs: High, Mean: 3e-20, Rest: 1e-20},
		"late x (2024-03-01 against 2021-01-01)":                    {Differs: Late, Mean: 1709290000, Rest: 1609470000},
		"early x (1970-01-01 00:01:00 against 1970-01-01 01:00:00)": {Differs: Early, Mean: 60, Rest: 3600},
		"x = team (92% against 11%)":                                {Differs: Level, Level: "team", Mean: 0.921, Rest: 0.108},
	} {
		if column.Name = "x"; column.String() != want {
			t.Errorf("got %q, want %q", column, want)
		}
	}
}

func TestAPerfectColumnLeavesRoomForStrongOnes(t *testing.T) {
	for want, effects := range map[int][]float64{3: {31.6, 3.8, 3.2, 3}, 2: {31.6, 3.8, 0.6}, 1: {3, 0.9}} {
		var cluster Cluster
		for _, effect := range effects {
			cluster.Columns = append(cluster.Columns, Column{Differs: High, Effect: effect})
		}
		if got := len(cluster.Leading()); got != want {
			t.Errorf("%d of the effects %v lead, want %d", got, effects, want)
		}
	}
}
