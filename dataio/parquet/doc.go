// Package parquet adds Parquet to dataio. Set the Parquet field of its options to [Format]{}.
package parquet
