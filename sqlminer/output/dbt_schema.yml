# {{ notice }}
version: 2

models:
{% for name, about, columns in results %}
  - name: {{ name }}
    description: "{{ about }}"
    {% if loop.first %}
    config: &result
      {% if refills %}
      # The rows are replaced and the table stays, so the views that read it are not dropped with it.
      materialized: incremental
      incremental_strategy: append
      on_schema_change: fail
      pre_hook:
        - "{{ tune }}"
        - "{{ '{% if is_incremental() %}DELETE FROM {{ this }}{% endif %}' }}"
      {% else %}
      materialized: table
      {% endif %}
      {% if schema %}
      schema: "{{ schema }}"
      {% endif %}
      tags: [sqlminer, "{{ run }}"]
    {% else %}
    config: *result
    {% endif %}
    columns:
    {% for column in columns %}
      - name: {{ column }}
        description: {{ meanings[column] }}
    {% endfor %}

{% endfor %}
  # The steps number their itemsets afresh in each build, so build them together: dbt build --select tag:{{ run }}
{% for model in steps %}
  - name: {{ model.name }}
    {% if loop.first %}
    config: &step
      materialized: table
      {% if tune %}
      pre_hook: "{{ tune }}"
      {% endif %}
      {% if analyze %}
      post_hook: "{{ analyze }}"
      {% endif %}
      {% if schema %}
      schema: "{{ schema }}"
      {% endif %}
      tags: [sqlminer, "{{ run }}"]
    {% else %}
    config: *step
    {% endif %}
    {% if model.tests %}
    columns:
    {% for column, test in model.tests.items() %}
      - name: {{ column }}
        description: {{ meanings[column] }}
        data_tests:
          - not_null:
              name: {{ run }}_{{ test }}
              {% if column == 'is_complete' %}
              config:
                severity: "{{ "{{ var('sqlminer_cut_short', 'error') }}" }}"
              {% endif %}
    {% endfor %}
    {% endif %}
{% endfor %}
