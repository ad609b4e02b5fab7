{# The least and greatest length of the arrays in `column` of `relation`, and their number. #}
SELECT min(len({{ column | name }})), max(len({{ column | name }})), count(*) FROM {{ relation }}
