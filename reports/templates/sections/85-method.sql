-- name: own_loop
SELECT 1 FROM tried WHERE NOT imported LIMIT 1;

-- name: gpu_loop
SELECT 1 FROM steady WHERE gpu LIMIT 1;
